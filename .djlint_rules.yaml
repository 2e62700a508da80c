# djlint's formatter aims at max_line_length, but cannot break every line. This rule holds the limit.
- rule:
    name: M001
    message: Line is longer than 120 characters.
    flags: re.MULTILINE
    patterns:
      - ^.{121,}$
