//! What `matrix show` gathers of any build.

use crate::compat::{self, Fit, Target};
use crate::matrix::{Build, Matrix};
use crate::render::matrix::Row;

pub(super) fn of<T>(build: &Build, target: &Target, matrix: &Matrix, fit: &Fit, own: T) -> Row<T> {
    let cuda = build.cuda.filter(|_| !build.details.follows_torch);
    Row {
        version: build.version.clone(),
        variant: build.variant.to_string(),
        cuda: build.cuda,
        code: build.code.clone(),
        cudnn: build.cudnn.clone(),
        glibc: build.glibc,
        lowest_driver: cuda.and_then(|it| compat::lowest_driver(it, target.driver.os, matrix)),
        known_to_exist: build.known_to_exist,
        minor_compat: fit.minor_compat,
        ptx_only: fit.ptx_only.is_some(),
        obstacle: None,
        own,
    }
}
