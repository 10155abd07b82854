mod notation;
mod properties;
