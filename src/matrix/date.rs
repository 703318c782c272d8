//! Days of the calendar, for the age of the matrix.

use std::fmt;
use std::str::FromStr;

use crate::base::error::Error;
use crate::base::version::serde_as_string;

const FIRST_YEAR: u32 = 1970;
const LAST_YEAR: u32 = 9999;

/// A day in UTC, written `YYYY-MM-DD`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Date {
    days_since_1970: u32,
}

impl Date {
    pub(crate) fn of_unix_time(seconds: u64) -> Self {
        Self {
            days_since_1970: u32::try_from(seconds / 86_400).unwrap_or_default(),
        }
    }

    pub(crate) fn days_since(self, earlier: Self) -> u32 {
        self.days_since_1970.saturating_sub(earlier.days_since_1970)
    }
}

/// Each month from January 1970 on, as (year, month, length).
fn months() -> impl Iterator<Item = (u32, u32, u32)> {
    (FIRST_YEAR..=LAST_YEAR).flat_map(|year| {
        let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        (1..=12).map(move |month| match month {
            2 => (year, month, 28 + u32::from(leap)),
            4 | 6 | 9 | 11 => (year, month, 30),
            _ => (year, month, 31),
        })
    })
}

impl FromStr for Date {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parts: Option<Vec<u32>> = text.split('-').map(|part| part.parse().ok()).collect();
        if let Some(&[year, month, day]) = parts.as_deref() {
            let mut days_before = 0;
            for (this_year, this_month, length) in months() {
                if (this_year, this_month) == (year, month) && (1..=length).contains(&day) {
                    return Ok(Self {
                        days_since_1970: days_before + day - 1,
                    });
                }
                days_before += length;
            }
        }
        Err(Error::new(format!("`{text}` is not a date")))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut days = self.days_since_1970;
        for (year, month, length) in months() {
            if days < length {
                return write!(f, "{year}-{month:02}-{:02}", days + 1);
            }
            days -= length;
        }
        write!(f, "{LAST_YEAR}-12-31")
    }
}

serde_as_string!(Date);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_leap_days_and_round_trips() {
        let date = |text: &str| text.parse::<Date>();
        assert_eq!(
            date("2028-03-01")
                .unwrap()
                .days_since(date("2027-03-01").unwrap()),
            366
        );
        assert_eq!(date("2028-02-29").unwrap().to_string(), "2028-02-29");
        assert_eq!(
            date("2000-01-01").unwrap().days_since(Date::default()),
            10_957
        );
        for bad in ["2027-02-29", "2027-13-01", "1969-12-31", "2027-01", ""] {
            assert!(date(bad).is_err(), "{bad}");
        }
    }
}
