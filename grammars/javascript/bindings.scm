(class_heritage (_) @base)
(formal_parameters (_) @parameter @name)
(field_definition property: (_) @name) @variable
