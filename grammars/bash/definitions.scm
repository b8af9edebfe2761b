(comment) @comment
(command name: (_) @_source . argument: (_) @import (#match? @_source "^(source|\\.)$"))

(function_definition) @function
(program [(variable_assignment) @value (declaration_command (variable_assignment) @value)])
