(comment) @comment
(attribute_list) @decorator
(using_directive !name [(identifier) (qualified_name)] @import)
[(lambda_expression) (anonymous_method_expression)] @scope

[(namespace_declaration) (file_scoped_namespace_declaration)] @module
[(class_declaration) (struct_declaration) (record_declaration) (enum_declaration)] @class
[(interface_declaration) (delegate_declaration)] @type
[(method_declaration) (constructor_declaration) (destructor_declaration) (local_function_statement)] @function
([(operator_declaration) (conversion_operator_declaration)] @function (#set! name-pattern "operator[^(]*[^( ]"))
((indexer_declaration [(accessor_list) (arrow_expression_clause)] @body) @function (#set! name "this"))
(property_declaration [(accessor_list (accessor_declaration body: (_))) (arrow_expression_clause)] @body) @function
(event_declaration (accessor_list) @body) @function
(property_declaration "=" @initial) @value
[(property_declaration) (enum_member_declaration)] @value
[(field_declaration (variable_declaration (variable_declarator name: (_) @name "="? @initial)))
 (event_field_declaration (variable_declaration (variable_declarator name: (_) @name "="? @initial)))] @value
(using_directive name: (_)) @type
