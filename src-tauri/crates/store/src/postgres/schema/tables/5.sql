-- From here on records are of format 5, in which a payment has an account.
SELECT 1;
