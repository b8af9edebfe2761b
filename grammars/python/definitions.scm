(comment) @comment
(decorator) @decorator
(block . (expression_statement . [(string) (concatenated_string)] @doc))

(import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
(import_from_statement module_name: (_) @import)

(class_definition) @class
(function_definition) @function
(type_alias_statement . (type [(identifier) @name (generic_type . (identifier) @name)])) @type

((assignment left: (identifier) @name) @value (#eq? @name "__all__") (#set! role "names"))
(expression_statement (assignment left: (identifier) @name right: (_)? @initial) @value)
(assignment right: (assignment left: (identifier) @name)) @value
(assignment left: [(pattern_list (identifier) @name) (tuple_pattern (identifier) @name)] right: (_) @initial) @value
