(import_require_clause source: (_) @import)

(abstract_class_declaration) @class
[(interface_declaration) (enum_declaration)] @type
(type_alias_declaration value: (object_type) @body) @type
(type_alias_declaration) @type
[(internal_module) (module)] @module
((ambient_declaration "global" (statement_block) @body) @module (#set! name "global"))

[(function_signature) (abstract_method_signature)] @function
(class_body (method_signature) @function)
(public_field_definition value: (class body: (_) @body)) @class
(public_field_definition value: (_ body: (_) @body)) @function
(public_field_definition) @value
(enum_body name: (_) @name @value)
(enum_assignment) @value

(interface_body [(method_signature) @function (property_signature) @value])
((interface_body [(call_signature) (construct_signature) (index_signature)] @function) (#set! name "()"))
(type_alias_declaration value: (object_type [(method_signature) @function (property_signature) @value]))
((type_alias_declaration value: (object_type [(call_signature) (construct_signature) (index_signature)] @function)) (#set! name "()"))
