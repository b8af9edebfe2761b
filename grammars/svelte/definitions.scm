; Reactive declarations: `$: total = price * count`.
((labeled_statement
  label: (_) @_label
  body: (expression_statement (assignment_expression left: (identifier) @name right: (_) @initial) @value))
  (#eq? @_label "$") (#set! start "line"))
