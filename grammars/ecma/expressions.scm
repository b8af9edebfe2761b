; With no `@source`, this is the file's own module.
([(identifier) (member_expression)] @require (#any-of? @require "exports" "module.exports"))
((identifier) @name (#set! space "value"))
((shorthand_property_identifier) @name (#set! space "value"))
(this) @self
(super) @super
[(null) (undefined)] @nothing
[(string) (template_string) (number) (regex) (true) (false)] @literal
((member_expression object: (_) @inner property: (_) @_name) @same (#any-of? @_name "prototype" "constructor"))
(member_expression object: (_) @object property: (_) @name) @member
((subscript_expression object: (_) @object index: (string (_) @name)) @member)
(subscript_expression object: (_) @object) @index
((call_expression function: (_) @_callee arguments: (arguments . (string) @source)) @require (#any-of? @_callee "require" "import"))
((call_expression function: (_) @_callee arguments: (arguments . (_) @inner)) @same
  (#any-of? @_callee "Object.freeze" "Object.seal" "Object.assign" "Object.create" "Array.from" "structuredClone" "__importDefault" "__importStar" "__toESM"))
((call_expression function: (_) @_callee arguments: (arguments . (_) @inner)) @zip (#eq? @_callee "Object.entries") (#set! keyed))
(call_expression function: (_) @callee) @call
(new_expression constructor: (_) @callee) @new
(await_expression) @await
(array) @list
(spread_element) @element
(parenthesized_expression) @same
(ternary_expression consequence: (_) @inner alternative: (_) @inner) @same
(binary_expression operator: ["||" "??"]) @same
(binary_expression operator: "&&" right: (_) @inner) @same
(assignment_expression right: (_) @inner) @same
(augmented_assignment_expression) @same
[(binary_expression) (unary_expression)] @literal

; Patterns
(array_pattern) @tuple
(object_pattern) @record
(pair_pattern key: (_) @name value: (_) @inner) @part
(shorthand_property_identifier_pattern) @part @name
(assignment_pattern left: (_) @inner) @same
(object_assignment_pattern left: (_) @inner) @same
(rest_pattern) @list
