[(function_signature) (method_signature) (abstract_method_signature)] @function
((method_signature "get") @function (#set! getter))
((call_signature) @function (#set! name "()"))
((construct_signature type: (_) @type) @function (#set! name "()"))
(function_type) @lambda
(constructor_type type: (_) @type) @lambda
[(abstract_class_declaration) (enum_declaration)] @class
((interface_declaration) @class (#set! space "type") (#set! abstract))
(object_type) @object
[(internal_module body: (_) @body) (module body: (_) @body)] @module
((type_alias_declaration) @block @alias (#set! space "type"))
(type_parameter) @generic
(type_parameter constraint: (_) @type) @generic
(extends_clause value: (_) @base)
(extends_type_clause type: (_) @base)
(implements_clause (_) @base)

(import_require_clause (identifier) @name source: (_) @source) @import
((export_statement "=" (_) @value) @export (#set! name "="))

(required_parameter pattern: (_) @name) @parameter
(optional_parameter pattern: (_) @name) @parameter
; A parameter property declares a field too.
(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name) @field
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name) @field
[(public_field_definition) (property_signature) (enum_assignment)] @variable
(enum_body name: (_) @variable @name)
((index_signature) @variable (#set! name "[]"))
