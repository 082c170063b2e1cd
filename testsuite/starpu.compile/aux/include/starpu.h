/* SPDX-License-Identifier: GPL-3.0-or-later */

#define INCLUDED_BY_PLUGIN 1
