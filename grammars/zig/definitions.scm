(comment) @comment
(builtin_function (builtin_identifier) @_import (arguments (string) @import) (#eq? @_import "@import"))
(block) @scope

(function_declaration) @function
(variable_declaration
  . (identifier) @name
  [(struct_declaration "{" @head) (enum_declaration "{" @head) (union_declaration "{" @head)]) @class
(variable_declaration . (identifier) @name "=" @initial) @value
(container_field) @value
(test_declaration . [(string) (identifier)] @name (block) @body) @test
; A generic type is a function that returns it.
((function_declaration type: (_) @_type body: (block) @open) (#eq? @_type "type"))
