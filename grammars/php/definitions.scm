(comment) @comment
(attribute_list) @decorator
(namespace_use_clause . [(name) (qualified_name)] @import)
[(anonymous_function) (arrow_function)] @scope

(namespace_definition) @module
[(class_declaration) (trait_declaration) (enum_declaration)] @class
(interface_declaration) @type
[(function_definition) (method_declaration)] @function
(property_declaration (property_element name: (variable_name (name) @name) default_value: (_)? @initial)) @value
(const_declaration (const_element . (name) @name . (_) @initial)) @value
(enum_case) @value
(declaration_list (use_declaration . (_) @name) @value)
((function_call_expression function: (_) @_define arguments: (arguments . (argument (_) @name))) @value (#eq? @_define "define"))
