#ifndef __PORT
#define __PORT(address) (*(volatile unsigned char *)(address))
#endif
