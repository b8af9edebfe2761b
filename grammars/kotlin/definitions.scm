[(line_comment) (block_comment)] @comment
(modifiers (annotation) @decorator)
(import (qualified_identifier) @import)
[(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @scope

[(class_declaration [(class_body) (enum_class_body)]? @body) (object_declaration (class_body)? @body)] @class
((companion_object (class_body)? @body) @class (#set! name "Companion"))
(type_alias type: (_) @name) @type
(function_declaration (user_type) @owner . name: (_) (function_body)? @body) @function
(function_declaration (function_body)? @body) @function
((secondary_constructor (block)? @body) @function (#set! name "constructor"))
(property_declaration (variable_declaration . (identifier) @name) . [(getter) (setter)] @body) @value
(property_declaration (variable_declaration . (identifier) @name) ["=" (property_delegate)]? @initial) @value
(enum_entry (identifier) @name (class_body)? @body) @value
