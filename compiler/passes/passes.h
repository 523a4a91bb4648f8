// Every pass on words. Each is explained at the top of its file, and schedule.cpp has their order.
#pragma once

#include "compiler/passes/arithmetic/passes.h"
#include "compiler/passes/calls/passes.h"
#include "compiler/passes/control/passes.h"
#include "compiler/passes/loops/passes.h"
#include "compiler/passes/memory/passes.h"
#include "compiler/passes/narrowing/passes.h"
#include "compiler/passes/objects/passes.h"
#include "compiler/passes/scalar/passes.h"
