# For a snippet in a repository that has no project.
cmake_minimum_required(VERSION 3.19)
project(snippet CXX)
