; Scopes
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (expression_case) (type_case) (default_case) (communication_case)] @block
[(function_declaration) (method_elem)] @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner))) @extension @function
[(func_literal) (function_type)] @lambda
(type_spec type: (_) @body) @class
((type_spec type: (interface_type)) @class (#set! structural) (#set! abstract))
(type_alias type: (_) @value) @alias
(type_parameter_declaration name: (_) @name) @generic
(method_declaration receiver: (_ (_ type: [(generic_type (type_arguments (_ (_) @generic @name))) (pointer_type (generic_type (type_arguments (_ (_) @generic @name))))])))

; A type that is declared as another has its fields and elements. An embedded field lends its methods too.
(type_spec type: [(type_identifier) (qualified_type) (generic_type) (slice_type) (array_type) (map_type) (channel_type) (function_type)] @embedded)
(interface_type (type_elem . (_) @base .))
(field_declaration !name type: (_) @embedded)
((field_declaration !name type: [(type_identifier) @name (qualified_type name: (_) @name) (generic_type type: (type_identifier) @name)]) @variable (#set! also-use) (#set! space "value"))
(field_declaration name: (_) @name) @variable
(struct_type) @object
((interface_type) @object (#set! structural) (#set! abstract))
(composite_literal type: (_) @owner body: (literal_value (keyed_element key: (literal_element (identifier) @label))))
(literal_element (literal_value (keyed_element key: (literal_element (identifier) @label))) @owner)

; Imports
(import_declaration) @header
(import_spec name: (package_identifier) @name path: (_) @source) @import
(import_spec name: (dot) path: (_) @source) @import
((import_spec !name path: (_) @source) @import (#set! default-name))

; Variables
(_ parameters: (parameter_list (parameter_declaration name: (_) @name) @parameter))
(_ parameters: (parameter_list (parameter_declaration !name) @parameter))
((variadic_parameter_declaration) @parameter (#set! step "list"))
(method_declaration receiver: (parameter_list (parameter_declaration name: (_) @name) @variable))
(_ result: (parameter_list (parameter_declaration name: (_) @name) @variable))
[(var_spec name: (_) @name) (const_spec name: (_) @name)] @variable
; A constant with no value repeats the type of one before it.
(const_declaration (const_spec type: (_) @type) (const_spec name: (_) @name !value) @variable)
((short_var_declaration left: (_) @name right: (_) @value) @variable (#set! after) (#set! step "results"))
((receive_statement left: (_) @name right: (_) @value) @variable (#set! after) (#set! step "results"))
((range_clause left: (expression_list . (_) @name) right: (_) @value) @variable (#set! after) (#set! step "key"))
((range_clause left: (expression_list . (_) . (_) @name) right: (_) @value) @variable (#set! after) (#set! step "element"))
((type_switch_statement alias: (_) @name (type_case type: (_) @type) @variable) (#set! inside))
((type_switch_statement alias: (_) @name value: (_) @value (default_case) @variable) (#set! inside))
