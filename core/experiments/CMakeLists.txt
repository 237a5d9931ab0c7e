pn_layer(experiments BELOW pn_life)
