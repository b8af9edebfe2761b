[(comment) (documentation_comment)] @comment
(annotation) @decorator
(configurable_uri (uri) @import)
[(function_body) (function_expression)] @scope

[(class_definition) (enum_declaration) (extension_declaration)] @class
(mixin_declaration (identifier) @name (class_body) @body) @class
(type_alias . (type_identifier) @name) @type

; The grammar puts a body beside its signature, not inside it.
((method_signature [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name) (constructor_signature (identifier) @name . (formal_parameter_list)) (factory_constructor_signature (identifier) @name . (formal_parameter_list)) (operator_signature "operator" @name)]) @function . (function_body) @body)
([(function_signature) (getter_signature) (setter_signature)] @function . (function_body) @body)
(declaration [(function_signature) (getter_signature) (setter_signature)] @function)
[(constructor_signature (identifier) @name . (formal_parameter_list)) (constant_constructor_signature (identifier) @name . (formal_parameter_list)) (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))] @function

(declaration (_ [(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name)])) @value
((program (_ [(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name)] @value))
  (#set! start "line"))
(enum_constant) @value
