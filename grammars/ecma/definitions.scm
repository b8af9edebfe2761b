; What JavaScript and TypeScript share.
(comment) @comment
(decorator) @decorator

(import_statement source: (_) @import)
(call_expression function: (identifier) @_require arguments: (arguments . (string) @import) (#eq? @_require "require"))

[(arrow_function) (function_expression) (generator_function) (class_static_block)] @scope

; A closure that is called at once, or handed to a module loader, holds a module's definitions.
(call_expression function: [(parenthesized_expression [(arrow_function) (function_expression)] @open) (function_expression) @open])
(call_expression
  function: (member_expression object: [(parenthesized_expression (function_expression) @open) (function_expression) @open]))
(call_expression
  function: [(parenthesized_expression (function_expression)) (function_expression)]
  arguments: (arguments (function_expression) @open))
(call_expression function: (identifier) @_define arguments: (arguments (function_expression) @open) (#eq? @_define "define"))

((call_expression
  function: [(identifier) @_suite (member_expression) @_suite (call_expression function: (member_expression) @_suite)]
  arguments: (arguments . [(string) (template_string) (identifier) (member_expression)] @name @head [(arrow_function) (function_expression)] @open)) @test
  (#match? @_suite "^(\\w+\\.)?([fx]?describe|suite|context)(\\.\\w+)*$"))
((call_expression
  function: [(identifier) @_case (member_expression) @_case (call_expression function: (member_expression) @_case)]
  arguments: (arguments . [(string) (template_string)] @name @head [(arrow_function) (function_expression)])) @test
  (#match? @_case "^([fx]?it|test|bench|specify|Deno\\.test|QUnit\\.test)(\\.\\w+)*$"))

; Routes and listeners: `app.get("/orders", (request) => ...)`.
(program
  (expression_statement
    (call_expression
      function: (member_expression)
      arguments: (arguments . (string) @name [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)] .)) @test))

(class_declaration) @class
[(function_declaration) (generator_function_declaration) (method_definition)] @function

(export_statement value: [(class name: (_) @name) @class (function_expression name: (_) @name) @function])
((export_statement value: (class !name) @class) (#set! name "default"))
((export_statement value: [(arrow_function) (function_expression !name) (generator_function)] @function) (#set! name "default"))
((export_statement value: (object) @_names) @value (#not-match? @_names "[(\"'`]") (#set! name "default") (#set! role "names"))
((export_statement value: [(object) (identifier) (call_expression) (new_expression) (array) (member_expression)]) @value (#set! name "default"))
((export_statement (export_clause)) @value (#set! name "export") (#set! role "names"))
((export_statement source: (_)) @value (#set! name "export"))

(variable_declarator name: (identifier) value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @function
(variable_declarator name: (identifier) value: (parenthesized_expression [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)])) @function
; Wrapped once, as in `memo((props) => ...)`.
(variable_declarator name: (identifier) value: (call_expression arguments: (arguments . [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]))) @function
(variable_declarator name: (identifier) value: (assignment_expression right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)])) @function
(variable_declarator name: (identifier) value: (class body: (_) @body)) @class
((variable_declarator name: (identifier) value: (_) @_value) @value (#not-match? @_value "^require\\("))
(variable_declarator name: (identifier) !value) @value
(export_statement (lexical_declaration (variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @name)) @value))

(pair key: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @function
(pair key: (_) @name value: (class body: (_) @body)) @class
(assignment_expression left: [(member_expression) (identifier)] @name right: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @function
(assignment_expression left: [(member_expression) (identifier)] @name right: (class body: (_) @body)) @class
; An exported object is one entry when it only lists names. Otherwise each of its keys is one.
((assignment_expression left: (_) @name right: (object) @_names) @value
  (#eq? @name "module.exports") (#not-match? @_names "[(\"'`]") (#set! role "names"))
((assignment_expression left: (_) @_target right: (object [(pair key: (_) @name) (shorthand_property_identifier) @name] @value) @_object)
  (#eq? @_target "module.exports") (#match? @_object "[(\"'`]"))
((export_statement value: (object [(pair key: (_) @name) (shorthand_property_identifier) @name] @value) @_object)
  (#match? @_object "[(\"'`]"))
((assignment_expression left: (member_expression) @name right: (_) @initial) @value
  (#match? @name "^(module\\.)?exports\\b|\\.prototype\\b"))
