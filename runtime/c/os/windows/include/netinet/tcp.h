#pragma once

enum { IPPROTO_TCP = 6, TCP_NODELAY = 1 };
