// A campaign's page.
#pragma once

#include "fuzz/campaign/status.h"

namespace xcc::fuzz {

// One HTML file that needs no other.
std::string write_report_page(const Status& status);

}  // namespace xcc::fuzz
