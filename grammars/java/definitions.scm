[(line_comment) (block_comment)] @comment
(modifiers (annotation) @decorator)
(import_declaration (scoped_identifier) @import)
[(lambda_expression) (static_initializer)] @scope
(class_body (block) @scope)

[(class_declaration) (record_declaration) (enum_declaration)] @class
[(interface_declaration) (annotation_type_declaration)] @type
(module_declaration) @module
[(method_declaration) (constructor_declaration) (compact_constructor_declaration) (annotation_type_element_declaration)] @function
[(field_declaration declarator: (variable_declarator name: (_) @name value: (_)? @initial))
 (constant_declaration declarator: (variable_declarator name: (_) @name value: (_)? @initial))] @value
(enum_constant) @value
