; Scopes
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @block
([(function_declaration) (generator_function_declaration)] @function (#set! own-self))
(method_definition) @function
((method_definition "get") @function (#set! getter))
(arrow_function) @lambda
([(function_expression) (generator_function)] @lambda (#set! own-self))
(class_declaration) @class
((class) @class (#set! anonymous))
(object) @object
(return_statement (_) @result)
(arrow_function body: (_) @result)

; Imports. The name `=` stands for what a CommonJS module assigns to `module.exports`.
(import_statement) @header
(export_statement [(export_clause) (identifier) (namespace_export)] @header)
((import_statement (import_clause (identifier) @name) source: (_) @source) @import (#set! member "default"))
(import_statement (import_clause (namespace_import (_) @name)) source: (_) @source) @import
(import_statement (import_clause (named_imports (import_specifier name: (_) @member @name !alias))) source: (_) @source) @import
(import_statement (import_clause (named_imports (import_specifier name: (_) @member alias: (_) @name))) source: (_) @source) @import

; Exports
(export_statement declaration: (_)) @exported
((export_statement "*" source: (_) @source) @import (#set! exported))
((export_statement (namespace_export (_) @name) source: (_) @source) @import (#set! exported))
((export_statement (export_clause (export_specifier name: (_) @member @name !alias)) source: (_) @source) @import (#set! exported))
((export_statement (export_clause (export_specifier name: (_) @member alias: (_) @name)) source: (_) @source) @import (#set! exported))
(export_statement (export_clause (export_specifier name: (_) @value @name !alias)) !source) @export
(export_statement (export_clause (export_specifier name: (_) @value alias: (_) @name)) !source) @export
((export_statement "default" declaration: (_ name: (_) @value)) @export (#set! name "default"))
((export_statement value: (_) @value) @export (#set! name "default"))
((assignment_expression left: (member_expression) @_target right: (_) @value) @export (#eq? @_target "module.exports") (#set! name "="))
((assignment_expression left: (member_expression) @_target right: [(identifier) @header (object (shorthand_property_identifier) @header)])
  (#match? @_target "^(module\\.)?exports\\b"))
((assignment_expression left: (member_expression object: (_) @_target property: (_) @name) right: (_) @value) @export
  (#any-of? @_target "exports" "module.exports"))

; Variables
(lexical_declaration (variable_declarator) @variable)
((variable_declaration (variable_declarator) @variable) (#set! hoist))
((for_in_statement kind: _ left: (_) @name "of" right: (_) @value) @variable (#set! step "iterate") (#set! inside))
((for_in_statement kind: _ left: (_) @name "in") @variable (#set! inside))
((catch_clause parameter: (_) @name) @variable (#set! inside))
((function_expression name: (_) @name) @variable @value (#set! inside))
((class name: (_) @name) @variable @value (#set! inside))
(arrow_function parameter: (_) @parameter @name)
(assignment_expression left: (identifier) @name right: (_) @value) @assignment
(binary_expression left: (_) @name "instanceof" right: (_) @type) @narrowing

; Members
(pair key: (_) @name) @variable
((shorthand_property_identifier) @variable @name @value (#set! also-use))
(object (spread_element (_) @embedded))
(assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @field
; `Queue.prototype.push = function` and `app.use = function` add a member to what they name.
((assignment_expression left: (member_expression object: [(identifier) (member_expression)] @owner property: (_) @name) right: (_ body: (_)) @value) @extension @variable
  (#not-any-of? @owner "exports" "module" "module.exports") (#set! inside) (#set! also-use))
((assignment_expression left: (member_expression object: (_) @owner property: (_) @_prototype) right: (_) @embedded) @extension
  (#eq? @_prototype "prototype"))
