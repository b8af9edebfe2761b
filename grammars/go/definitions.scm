(comment) @comment
(import_spec path: (_) @import)
(func_literal) @scope

(function_declaration) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))) @function

((type_spec type: (struct_type (field_declaration_list) @body)) @class (#set! lead "type"))
((type_spec type: (interface_type "interface" @head)) @type (#set! lead "type"))
([(type_spec) (type_alias)] @type (#set! lead "type"))
(field_declaration name: (_) @name type: (struct_type (field_declaration_list) @body)) @value
(type_spec type: (struct_type (field_declaration_list (field_declaration name: (_) @name) @value)))
(field_declaration type: (struct_type (field_declaration_list (field_declaration name: (_) @name) @value)))
(field_declaration !name type: (_) @name) @value
(type_spec type: (interface_type [(method_elem) @function (type_elem) @name @value]))

((const_spec name: (identifier) @name) @value (#set! lead "const"))
((var_spec name: (identifier) @name) @value (#set! lead "var"))
