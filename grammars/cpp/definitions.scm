(namespace_definition) @module
(class_specifier body: (_)) @class
[(alias_declaration) (concept_definition)] @type
(function_declarator declarator: [(qualified_identifier) (destructor_name) (operator_name) (template_function)] @name) @function
((operator_cast) @function (#set! name-pattern "operator[^(]*[^( ]"))
(field_declaration declarator: (reference_declarator (field_identifier) @name)) @value
(type_definition declarator: (function_declarator declarator: (parenthesized_declarator (_ (_ (type_identifier) @name))))) @type
(declaration declarator: [(qualified_identifier) @name (init_declarator declarator: (qualified_identifier) @name value: (_) @initial)]) @value
((field_declaration_list (access_specifier) @name @value) (#set! role "label"))
