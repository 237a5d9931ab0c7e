pn_layer(network BELOW pn_kernels)
