explore: orders {}
view: orders { dimension: total {} dimension: status {} }
