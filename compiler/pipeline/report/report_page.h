// The report for people to read.
#pragma once

#include <string>

#include "compiler/pipeline/report/report.h"

namespace xcc {

// The report as one HTML page, which has no script and loads nothing.
std::string write_report_page(const Report& report);

}  // namespace xcc
