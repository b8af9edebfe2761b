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
      arguments: (arguments . (string) @name (_ body: (_) @body) .)) @test))

(class_declaration) @class
[(function_declaration) (generator_function_declaration) (method_definition)] @function

(export_statement value: [(class name: (_) @name) @class (function_expression name: (_) @name) @function])
((export_statement value: (class !name) @class) (#set! name "default"))
((export_statement value: [(arrow_function) (function_expression !name) (generator_function)] @function) (#set! name "default"))
((export_statement value: (object) @_names) @value (#not-match? @_names "[(\"'`]") (#set! name "default") (#set! role "names"))
((export_statement value: [(object) (identifier) (call_expression) (new_expression) (array) (member_expression)]) @value (#set! name "default"))
((export_statement (export_clause)) @value (#set! name "export") (#set! role "names"))
((export_statement source: (_)) @value (#set! name "export"))

; An expression with a `body` is a class or a function. The wildcard compiles in a tenth of the time of a list of them.
(variable_declarator name: (identifier) value: (class body: (_) @body)) @class
(pair key: (_) @name value: (class body: (_) @body)) @class
(assignment_expression left: [(member_expression) (identifier)] @name right: (class body: (_) @body)) @class

(variable_declarator name: (identifier) value: (_ body: (_) @body)) @function
(variable_declarator name: (identifier) value: (parenthesized_expression (_ body: (_) @body))) @function
; Wrapped once, as in `memo((props) => ...)`.
(variable_declarator name: (identifier) value: (call_expression arguments: (arguments . (_ body: (_) @body)))) @function
(variable_declarator name: (identifier) value: (assignment_expression right: (_ body: (_) @body))) @function
((variable_declarator name: (identifier) value: (_) @_value) @value (#not-match? @_value "^require\\("))
(variable_declarator name: (identifier) !value) @value
; Each name in a destructuring pattern, two levels deep.
((variable_declarator
  name: (_ [
    (identifier) @name
    (shorthand_property_identifier_pattern) @name
    (rest_pattern (identifier) @name)
    (_ left: [(identifier) (shorthand_property_identifier_pattern)] @name)
    (pair_pattern value: [(identifier) @name (_ left: (identifier) @name) (object_pattern (shorthand_property_identifier_pattern) @name) (array_pattern (identifier) @name)])
    (object_pattern (shorthand_property_identifier_pattern) @name)
    (array_pattern (identifier) @name)])
  value: (_) @_value) @value
  (#not-match? @_value "^(require|await import)\\("))

(pair key: (_) @name value: (_ body: (_) @body)) @function
(assignment_expression left: [(member_expression) (identifier)] @name right: (_ body: (_) @body)) @function
; An exported object is one entry when it only lists names. Otherwise each of its keys is one.
((assignment_expression left: (_) @name right: (object) @_names) @value
  (#eq? @name "module.exports") (#not-match? @_names "[(\"'`]") (#set! role "names"))
((assignment_expression left: (_) @_target right: (object [(pair key: (_) @name) (shorthand_property_identifier) @name] @value) @_object)
  (#eq? @_target "module.exports") (#match? @_object "[(\"'`]"))
((export_statement value: (object [(pair key: (_) @name) (shorthand_property_identifier) @name] @value) @_object)
  (#match? @_object "[(\"'`]"))
((assignment_expression left: (member_expression) @name right: (_) @initial) @value
  (#match? @name "^(module\\.)?exports\\b|\\.prototype\\b"))

; The members of an object that is passed to a call: a router, a store, a config.
((arguments (object (pair key: (_) @name value: (call_expression arguments: (arguments (_ body: (_) @body) .))) @function)) (#set! role "argument"))
((arguments (object [(pair key: (_) @name) (shorthand_property_identifier) @name] @value)) (#set! role "argument"))
; The same where a callback returns the object: `create((set) => ({ ... }))`, or `endpoints: (build) => ({ ... })` in one.
(arguments (object (pair value: (arrow_function body: (parenthesized_expression (object))) @factory)))
(arguments (arrow_function body: (parenthesized_expression (object))) @factory)
((arrow_function body: (parenthesized_expression (object [(pair key: (_) @name) (shorthand_property_identifier) @name] @value))) (#set! role "argument"))
