pn_layer(life BELOW pn_network pn_bodies)
