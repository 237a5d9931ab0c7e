pn_layer(bodies BELOW pn_base pn_presets)
