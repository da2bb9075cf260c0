module builder

go 1.19
