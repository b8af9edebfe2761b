(class_heritage [(identifier) @extends (member_expression property: (_) @extends)])
[(jsx_opening_element name: (identifier) @call) (jsx_self_closing_element name: (identifier) @call)]
