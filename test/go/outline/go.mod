module outline

go 1.19
