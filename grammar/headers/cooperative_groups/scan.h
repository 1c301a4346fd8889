#pragma once
#include <cooperative_groups/reduce.h>
namespace cooperative_groups {
#include "kjit/tiles/scan_updates.h"
#include "kjit/tiles/large_scans.h"
}
