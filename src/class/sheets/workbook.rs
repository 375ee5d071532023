//! Turns a workbook (`.xlsx`, `.xls` or `.ods`) into the CSV that a spreadsheet would save from it.

use std::io::Cursor;

use calamine::{Data, Range, Reader, SheetVisible, Sheets, open_workbook_auto_from_rs};
use zip::ZipArchive;

use super::columns::parse_number;
use super::headings::Heading;
use super::messages::quoted_list;

const MAX_UNPACKED_MIB: u128 = 128;
const MAX_CELLS: u64 = 2_000_000;
/// A worksheet's header is looked for in this many rows at its top.
const HEADER_SEARCH_ROWS: usize = 30;
const REMEDY: &str = "open it in a spreadsheet and save it as UTF-8 CSV";

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
}

/// Returns the one worksheet that lists students, as CSV. The error gives the cause and the remedy.
pub fn to_csv(bytes: &[u8]) -> Result<Vec<u8>, String> {
    if let Ok(zip) = ZipArchive::new(Cursor::new(bytes))
        && zip.decompressed_size().is_none_or(|size| size > MAX_UNPACKED_MIB << 20)
    {
        return Err(format!("a workbook may unpack to at most {MAX_UNPACKED_MIB} MiB; {REMEDY}"));
    }
    let mut workbook = open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|_| format!("it is damaged, needs a password or is no workbook; {REMEDY}"))?;

    let mut worksheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible == SheetVisible::Visible {
            let cells = read_worksheet(&mut workbook, &sheet.name).map_err(|cause| {
                format!(
                    "cannot read its worksheet {}: {cause}; {REMEDY}",
                    quoted_list([&sheet.name])
                )
            })?;
            worksheets.extend((!cells.is_empty()).then_some((sheet.name, cells)));
        }
    }
    if worksheets.iter().any(|(_, cells)| has_known_heading(cells)) {
        worksheets.retain(|(_, cells)| has_known_heading(cells));
    }
    match &worksheets[..] {
        [] => Ok(Vec::new()),
        [(_, cells)] => write_csv(cells).map_err(|error| error.to_string()),
        _ => Err(format!(
            "any of its worksheets {} may list the class; hide the others, or save the right one as CSV",
            quoted_list(worksheets.iter().map(|(name, _)| name))
        )),
    }
}

fn read_worksheet(workbook: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Result<Range<Data>, String> {
    let too_large = || format!("it spans more than {MAX_CELLS} cells");
    // One cell in a far corner would make the library allocate all the cells before it.
    if let Sheets::Xlsx(xlsx) = workbook
        && let Ok(mut reader) = xlsx.worksheet_cells_reader(name)
    {
        let (mut rows, mut columns) = (0, 0);
        while let Some(cell) = reader.next_cell().map_err(|error| error.to_string())? {
            if *cell.get_value() != calamine::DataRef::Empty {
                let (row, column) = cell.get_position();
                rows = rows.max(u64::from(row) + 1);
                columns = columns.max(u64::from(column) + 1);
            }
        }
        if rows * columns > MAX_CELLS {
            return Err(too_large());
        }
    }
    let cells = workbook.worksheet_range(name).map_err(|error| error.to_string())?;
    if (cells.height() * cells.width()) as u64 > MAX_CELLS { Err(too_large()) } else { Ok(cells) }
}

fn has_known_heading(cells: &Range<Data>) -> bool {
    let mut top = cells.rows().take(HEADER_SEARCH_ROWS).flatten();
    top.any(|cell| matches!(cell, Data::String(text) if Heading::parse(text).is_some()))
}

fn write_csv(cells: &Range<Data>) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer("\u{FEFF}".as_bytes().to_vec());
    for row in cells.rows() {
        writer.write_record(row.iter().map(text_of))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

fn text_of(cell: &Data) -> String {
    match cell {
        // Text must not become a formula when the copy is opened. A lone dash is Moodle's "never".
        Data::String(text)
            if text.len() > 1
                && text.starts_with(['=', '+', '-', '@'])
                && parse_number(text).is_none() =>
        {
            format!("'{text}")
        }
        Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        other => other.to_string(),
    }
}
