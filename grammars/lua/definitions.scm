(comment) @comment
(function_call name: (identifier) @_require arguments: (arguments (string) @import) (#eq? @_require "require"))
(function_definition) @scope

(function_declaration parameters: (_) @head) @function
(assignment_statement (variable_list . (_) @name) (expression_list . (function_definition parameters: (_) @head))) @function
(field name: (identifier) value: (function_definition parameters: (_) @head)) @function
((assignment_statement (variable_list (_) @name) (expression_list) @initial) @value (#not-match? @initial "^require\\b"))
