mod files;
mod playthrough;
