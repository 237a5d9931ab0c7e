pn_layer(api BELOW pn_lab PACKAGES libmicrohttpd libwebsockets libzip libsodium)
