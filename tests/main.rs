//! Every test of the binary and the shipped content, a module for each feature.

mod authoring;
mod bots;
mod browser;
mod commands;
mod compatibility;
mod compiler;
mod conformance;
mod docs;
mod faults;
mod figures;
mod fuzz;
mod generated;
mod hooks;
mod knowledge;
mod limits;
mod meaning;
mod measuring;
mod packs;
mod playing;
mod scenarios;
mod scripting;
mod serving;
mod support;
