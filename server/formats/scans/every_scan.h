/* Included once by the file of each instruction set, after the definitions that block.h lists. */
#include "formats/scans/csv_scan.h"
#include "formats/scans/keyed_scan.h"
#include "formats/scans/number_scan.h"
#include "formats/scans/outcome_scan.h"
#include "formats/scans/record_scan.h"
#include "formats/scans/short_number_scan.h"
#include "formats/scans/spelling_scan.h"

const vector_kernel KERNEL = {
    .name = KERNEL_NAME,
    .scan_outcomes = scan_outcomes,
    .scan_spellings = scan_spellings,
    .scan_numbers = scan_numbers,
    .scan_short_numbers = scan_short_numbers,
    .scan_keyed = scan_keyed,
    .pass_text = pass_text,
    .pass_values = pass_values,
    .scan_records = scan_records,
    .scan_csv = scan_csv,
};
