; Comments, includes and macros are read before the parse, by the manifest's `preprocessor`.
(compound_statement) @scope

(type_definition
  type: [(struct_specifier body: (_) @body) (union_specifier body: (_) @body) (enum_specifier body: (_) @body)]
  declarator: [(type_identifier) @name (primitive_type) @name (pointer_declarator declarator: (type_identifier) @name)]) @type
(type_definition
  declarator: [
    (type_identifier) @name
    (primitive_type) @name
    (_ declarator: (type_identifier) @name)
    (_ declarator: (_ declarator: (type_identifier) @name))
    (_ declarator: (parenthesized_declarator [(type_identifier) @name (_ (type_identifier) @name)]))
    (_ declarator: (_ declarator: (parenthesized_declarator (_ (type_identifier) @name))))]) @type
([(field_declaration type: (_ body: (_) @body) declarator: [(field_identifier) @name (_ declarator: (field_identifier) @name)])
  (declaration type: (_ body: (_) @body) declarator: [(identifier) @name (_ declarator: [(identifier) @name (_ declarator: (identifier) @name)])])] @type)
[(struct_specifier body: (_)) (union_specifier body: (_)) (enum_specifier body: (_))] @class
(enumerator) @value

(function_declarator declarator: [(identifier) (field_identifier)] @name) @function
(function_declarator declarator: (parenthesized_declarator . (identifier) @name .)) @function

(declaration
  declarator: (init_declarator
    declarator: [(identifier) @name (_ declarator: (identifier) @name) (_ declarator: (_ declarator: (identifier) @name))]
    value: (_) @initial)) @value
(declaration
  declarator: [
    (identifier) @name
    (_ declarator: (identifier) @name)
    (_ declarator: (_ declarator: (identifier) @name))
    (_ declarator: (parenthesized_declarator (_ (identifier) @name)))]) @value
(field_declaration
  declarator: [
    (field_identifier) @name
    (_ declarator: (field_identifier) @name)
    (_ declarator: (_ declarator: (field_identifier) @name))
    (_ declarator: (parenthesized_declarator (_ (field_identifier) @name)))
    (_ declarator: (_ declarator: (parenthesized_declarator (_ (field_identifier) @name))))]) @value
