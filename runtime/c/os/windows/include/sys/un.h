#pragma once

#include <sys/socket.h>

struct sockaddr_un {
    uint16_t sun_family;
    char sun_path[108];
};
