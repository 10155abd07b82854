mod files;
mod generated;
mod playthrough;
