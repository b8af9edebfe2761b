(field_definition property: (_) @name value: (class body: (_) @body)) @class
(field_definition property: (_) @name value: (_ body: (_) @body)) @function
(field_definition property: (_) @name) @value
