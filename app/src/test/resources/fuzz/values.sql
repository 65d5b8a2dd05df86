{% set l = [3, 1, 2] %}{% set d = dict(a=1, b='x y') %}{% do l.insert(1, 5) %}{{ l.pop(0) }}{{ l[1:-1] }}
{{ d.b.split(' ', 1)[0].replace('x', 'z', 1).center(5).rfind('z', 1) }}{{ d.get('c', 2) | round(1) }}
{{ l | sort(reverse=true) | batch(2, 0) | first | sum }}{{ [d] | selectattr('a', 'eq', 1) | groupby('b') }}
{{ d | dictsort | slice(2) | list }}{{ 'a b' | truncate(9) | title }}{{ '7' | int(0, 8) }}
{% for x in l recursive %}{{ loop.cycle(1, 2) }}{% if x in (1,) %}{% break %}{% endif %}{% endfor %}
