# djlint's formatter aims at max_line_length, but cannot break every line. This rule holds the limit.
- rule:
    name: X001
    message: Line is longer than 120 characters.
    python_module: tests.support.long_lines
