#pragma once
typedef struct __align__(KJIT_CUDA_VERSION >= 13000 ? 128 : 64) CUtensorMap_st { unsigned long opaque[16]; } CUtensorMap;
