"""A djlint rule. A pattern would not do, as djlint hides template tags and comments from patterns."""


def run(rule, config, html, *_args, **_kwargs):
    limit = config.max_line_length
    return [
        {"code": rule["name"], "line": f"{number}:0", "match": line.strip()[:20], "message": rule["message"]}
        for number, line in enumerate(html.splitlines(), 1)
        if len(line) > limit
    ]
